"""Scoring a trained pipeline."""
