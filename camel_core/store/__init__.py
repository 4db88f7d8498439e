"""The SQLite file. All of the SQL is here."""
