add_layer(comparison USES speed)
embed_text(cudalab_comparison *.css)

use_optional_library(cudalab_comparison workbook.cpp XLSXWRITER xlsxwriter)
