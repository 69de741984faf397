# ---- One finding's history ----

run = 0; spike = 1; level = 2; change = 3; holding_change = 4
value_of(kind) = column(1) == kind ? column(3) : NaN

span = last_time - first_time
day = 86400
set xrange [first_time - span/40:last_time + span/40]
set yrange [lowest - (highest - lowest)/12:highest + (highest - lowest)/12]
# gnuplot's own choice of dates is too dense for whole dates, so there are about four.
grain = span > 3*day ? day : span > 3*3600 ? 3600 : span > 180 ? 60 : 1
set xtics time
set xtics ceil(first_time/grain) * grain, ceil(span/4/grain) * grain
set format x grain == day ? '%Y-%m-%d' : grain > 1 ? '%b %d %H:%M' : '%H:%M:%S' timedate
unset mxtics
set format y '%g'
set label unit at graph 0, graph 1 offset -1, 1 textcolor rgb ink
set grid ytics back linestyle 100
set tmargin 2
set lmargin 9
set rmargin 5

plot data using 2:(value_of(level)) with lines linecolor rgb faint linewidth 0.8, \
     data using 2:(value_of(run)) with points pointtype 7 pointsize 0.55*marker_scale \
         linecolor rgb colour(1), \
     data using 2:(value_of(change)) with lines linecolor rgb colour(2) linewidth 1.8, \
     data using 2:(value_of(holding_change)) with lines linecolor rgb alarm linewidth 1.8, \
     data using 2:(value_of(spike)) with points pointtype 2 pointsize 1.8*marker_scale \
         linewidth 1.3 linecolor rgb ink
