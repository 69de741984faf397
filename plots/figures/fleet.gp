# One histogram for each finding, over the GPUs of one model.
rows = |ids|
set lmargin at screen screen_x(30); set rmargin at screen 1 - screen_x(17)
set tmargin at screen screen_y(4.5); set bmargin at screen 1 - screen_y(4.5)

set label heading at screen screen_x(1), screen_y(1.4) font sprintf(',%.2f', 1.2*font_pt)
set label 'Finding' at screen screen_x(1), screen_y(3.7) textcolor rgb faint
set label 'Median, allowed loss' right at screen screen_x(29), screen_y(3.7) textcolor rgb faint
set label 'Worst outlier' at screen 1 - screen_x(16), screen_y(3.7) textcolor rgb faint
set label 'better' at first -reach, screen screen_y(3.7) textcolor rgb faint
set label 'worse' right at first reach, screen screen_y(3.7) textcolor rgb faint
do for [r = 1:rows] {
    set label ids[r] at screen screen_x(1), first r
    set label medians[r] right at screen screen_x(29), first r
    set label culprits[r] at screen 1 - screen_x(16), first r textcolor rgb alarm
}

set xrange [-reach - bin_width:reach + bin_width]
set yrange [rows + 0.5:0.5]
set border 1
set xtics 1
set ytics 1.4, 1 scale 0 format ''
set grid ytics back linestyle 100
set xlabel 'Loss against the median, in allowances (the ends include all beyond)'
set arrow from 1, graph 0 to 1, graph 1 nohead linecolor rgb alarm dashtype (8, 4) linewidth 0.7

# A single GPU among thousands still gets a bar that can be seen.
height(files, tallest) = 0.25 + 0.55 * files / tallest
plot data using 2:1:($2 - bin_width/2):($2 + bin_width/2):($1 + 0.4 - height($3, $4)):($1 + 0.4): \
    ($5 > 0 ? alarm : colour(1)) with boxxyerror linecolor rgb variable fillstyle solid noborder
