add_layer(handbook USES editions)
embed_text(cudalab_handbook Doxyfile handbook.css)
