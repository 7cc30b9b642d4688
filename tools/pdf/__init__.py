"""The built site as one PDF. Start at __main__.py."""
