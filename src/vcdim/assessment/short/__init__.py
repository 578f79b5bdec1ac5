"""Rules so short that their training errors certify them. See docs/short-models.md."""
