"""Scripted agents: one for each server, all under one rule."""
