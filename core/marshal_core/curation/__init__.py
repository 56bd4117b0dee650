"""Suggesting categories, flagging faults and proposing supercategories."""
