unset tics; unset border; set style fill solid noborder; set yrange [rows - 0.5:-1.5]
cell_font = sprintf(',%.1f', font_pt*text_scale)
fill(side, group) = side == 0 ? 0xE2E2E2 : side == 2 ? (group > 0 ? 0xF7D58A : 0xFBECC9) : (group > 0 ? 0xA6CBE8 : 0xDAE9F6)
name_block(n, x, name) = sprintf("set label 100 + %d '%s' at %g, -1 center font cell_font", n, name, x)
draw_panel = 'set xrange [-left_over/2.0:cells - left_over/2.0]; '. \
    'plot data index panel using 1:2:(0.47):(0.45):(fill($4, $5)) with boxxyerror linecolor rgb variable, '. \
    'data index panel using 1:2:(sprintf("%d", $3)) with labels font cell_font textcolor rgb ink'
