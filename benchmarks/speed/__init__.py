"""How long depixel takes, and how much memory, beside what a user would run in its place."""
