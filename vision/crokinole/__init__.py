"""Reading a crokinole board at rest."""
