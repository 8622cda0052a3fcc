"""How plain Python becomes quick code, on a CPU or a GPU. Nothing here knows the games."""
