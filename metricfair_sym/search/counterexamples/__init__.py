"""Exact values at which a formula holds: finite models (`finite`) and real points (`points`)."""
