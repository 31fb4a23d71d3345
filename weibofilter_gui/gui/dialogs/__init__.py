"""The dialogs. None blocks the event loop: each is opened, and acts when it is accepted."""
