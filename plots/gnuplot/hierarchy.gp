# ---- The hierarchy: a stratum for each level, with bars for its size, latency and bandwidth ----

array place_name[4] = ['In each SM', 'On the chip', 'Board', 'Host']
array place_tint[4] = [0xEDF4FB, 0xD9E8F6, 0xFBEFD5, 0xECECEC]
array column_title[3] = ['Size', narrow ? 'Cycles' : 'Latency, cycles', \
                         narrow ? 'Read, GB/s' : 'Read bandwidth, GB/s']
levels = |level_name|

# x is in ems, and y in levels. The bars of the three columns share what the texts leave.
names_left = narrow ? 0.4 : 6.6
columns_left = names_left + name_width + 0.4
bar_room = max(panel_width - columns_left - sum [k = 1:3] (text_width[k] + 1), 0.3) / 3.0
column_left(k) = columns_left + sum [j = 1:k - 1] (bar_room + text_width[j] + 1)
bar_end(k, v) = column_left(k) + bar_room * log(3*v/least[k]) / log(3*most[k]/least[k])
thickness = 1.1 / (0.55 + 1.1*bars)
level(row, bar) = row + (bar - (bars + 1)/2.0) * thickness

set xrange [0:panel_width]
set yrange [levels + 0.5:0.5]
unset tics
set border 0
p = 1
eval enter_panel
do for [k = 1:3] {
    set label column_title[k] left textcolor rgb ink \
        at first column_left(k), screen screen_y(first_top - 0.8)
}
do for [r = 1:levels] {
    opens_place = r == 1 ? 1 : level_place[r] != level_place[r - 1]
    set object rectangle from 0, r - (opens_place ? 0.42 : 0.48) to panel_width, r + 0.48 behind \
        fillcolor rgb place_tint[level_place[r]] fillstyle solid noborder
    set label level_name[r] at names_left, r left front textcolor rgb ink
    if (opens_place && !narrow) {
        set label place_name[level_place[r]] at 0.5, r left front textcolor rgb faint
    }
}
plot data using ($5 > $4 ? columns_left : NaN):(level($1, $3)): \
        (column_left(int($2))):(bar_end(int($2), $5)): \
        (level($1, $3) - 0.36*thickness):(level($1, $3) + 0.36*thickness):(colours[6]) \
        with boxxyerror linecolor rgb variable fillstyle solid noborder, \
    data using (columns_left):(level($1, $3)):(column_left(int($2))):(bar_end(int($2), $4)): \
        (level($1, $3) - 0.36*thickness):(level($1, $3) + 0.36*thickness):(colour(int($3))) \
        with boxxyerror linecolor rgb variable fillstyle solid noborder, \
    data using (bar_end(int($2), $5) + 0.35):(level($1, $3)):6 with labels left textcolor rgb ink
