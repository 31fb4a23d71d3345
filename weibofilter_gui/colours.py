"""The colours and Chinese fonts that the window, the charts and the report share."""

from dataclasses import dataclass

# Unless one of these is named, Qt may draw Chinese with Japanese shapes.
CHINESE_FAMILIES = [
    "Microsoft YaHei UI",
    "PingFang SC",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
]


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    # Blue and orange stay apart under every common form of colour blindness.
    keep: str
    noise: str
    error: str
    error_surface: str
    highlight: str

    def of_class(self, code: int) -> str:
        return (self.keep, self.noise, self.muted)[code]


LIGHT = Colours(
    window="#f5f5f9", surface="#ffffff", line="#dedee8", text="#1e1e2a", muted="#686880", accent="#5b4bd6",
    on_accent="#ffffff", selection="#e9e6fc", keep="#0b6fb8", noise="#c25400", error="#a3221c", error_surface="#fdeceb",
    highlight="#ffe9a3",
)  # fmt: skip
DARK = Colours(
    window="#191920", surface="#23232d", line="#3a3a4a", text="#ececf4", muted="#a0a0b6", accent="#a59bff",
    on_accent="#17152e", selection="#38345e", keep="#62b8f5", noise="#ffa24d", error="#ffb4ae", error_surface="#4a2322",
    highlight="#66541a",
)  # fmt: skip
