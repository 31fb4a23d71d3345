"""Icons, translations and the demo corpus, installed as `weibofilter_resources`."""
