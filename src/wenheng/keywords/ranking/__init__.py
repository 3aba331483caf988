"""Scoring the candidates, and choosing those that differ from one another."""
