"""Whole games on the public kit, made to be copied and edited. Each is a folder here: there is no list to edit."""
