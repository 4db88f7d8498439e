"""What every page has: the session, the sidebar and sign-in."""
