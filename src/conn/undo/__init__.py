"""Taking back what agents' commands did to files. Other packages use `conn.undo.client`."""
