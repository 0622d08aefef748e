"""Requests and payments from this computer."""
