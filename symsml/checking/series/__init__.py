"""Claims about orders of growth, optimisers and infinite series, each reduced to claims that instances can judge."""
