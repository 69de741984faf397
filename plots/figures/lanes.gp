# ---- A warp's lanes against the banks or sectors that they touch, a panel for each layout ----

lane = 0; colliding_lane = 1; border = 2
panels = |verdicts|; panel_em = width_em/panels
left_of(panel, kind) = column(1) == panel && column(2) == kind ? column(3) : NaN
verdict_em = layouts[1] eq '' ? 2.9 : 4.2

set xrange [-0.5:places - 0.5]; set yrange [lanes - 0.5:-0.5]
set border 15
set xtics 0, places > 16 ? 4 : 1; set ytics 0, lanes > 8 ? 4 : 1
set xlabel x_title; set ylabel 'Lane'
set for [x = 1:int(places) - 1] arrow from x - 0.5, graph 0 to x - 0.5, graph 1 nohead back linestyle 100
set style fill solid noborder
set tmargin at screen screen_y(verdict_em + 1.1); set bmargin at screen 1 - screen_y(4)

set multiplot
do for [p = 1:panels] {
    left_em = (p - 1)*panel_em + 4.5
    set lmargin at screen screen_x(left_em); set rmargin at screen screen_x(p*panel_em - 1)
    set label 1 (p == 1 ? heading : '') at screen screen_x(left_em), screen_y(1.3)
    set label 2 layouts[p] at screen screen_x(left_em), screen_y(2.9) textcolor rgb faint
    set label 3 verdicts[p] at screen screen_x(left_em), screen_y(verdict_em)
    plot data using (left_of(p, lane)):5:3:4:5:6 with boxxyerror linecolor rgb colour(1), \
         data using (left_of(p, colliding_lane)):5:3:4:5:6 with boxxyerror linecolor rgb alarm, \
         data using (left_of(p, border)):5:($4 - $3):($6 - $5) with vectors nohead \
             linecolor rgb ink linewidth 0.6
}
unset multiplot
