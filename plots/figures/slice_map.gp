unset grid; set border 0; set style fill solid noborder
# Cells overlap their later neighbours a little, so that no seams show between them.
draw_panel = 'set xrange [0:sms]; set yrange [slices:0]; set xtics (0, sms) scale 0; set ytics (0, slices) scale 0; '. \
    'plot data index panel using 1:3:1:($2 + 0.5):3:($3 + 1.5):4 with boxxyerror linecolor palette'
