"""Packing a script that lies on this computer."""
