"""A Scene's smooth colour, and its bands as geometry, with no markup."""
