"""Files to formulas, formulas to chains, chains to steps in their context, and a status for each step."""
