confirm:
