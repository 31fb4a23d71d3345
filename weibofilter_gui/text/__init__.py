"""From the text of posts to copies and features. Nothing here knows a database."""
