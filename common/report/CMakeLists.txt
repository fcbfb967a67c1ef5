add_layer(report USES grader FOLDERS html)
embed_text(cudalab_report html/*.css)
