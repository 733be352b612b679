"""Moment retrieval: from a query and a video's tracks to the spans that fit."""
