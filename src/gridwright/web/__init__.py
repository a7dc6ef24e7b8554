"""The playground: a thin server, a module of actions for each family, and the static files of the pages."""
