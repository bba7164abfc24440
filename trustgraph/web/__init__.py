"""The server: a workbench, a SPARQL endpoint, linked data and a JSON API over a `TrustStore`.

`app.create_app` makes it. Nothing is imported here, so that workers start quickly.
"""
