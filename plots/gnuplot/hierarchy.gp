array place_name[4] = ['In each SM', 'On the chip', 'Board', 'Host']
array place_tint[4] = [0xEDF4FB, 0xD9E8F6, 0xFBEFD5, 0xECECEC]
array column_title[3] = ['Size', narrow ? 'Cycles' : 'Latency, cycles', narrow ? 'Read, GB/s' : 'Read bandwidth, GB/s']
# x is in ems, and y in levels. The bars of the three columns share what the texts leave.
panel_em = width_em - 0.8; names_left = narrow ? 0.4 : 6.6; columns_left = names_left + name_width + 0.4
bar_room = (panel_em - columns_left - sum [k = 1:3] (text_width[k] + 1))/3; bar_room = bar_room > 0.1 ? bar_room : 0.1
column_left(k) = columns_left + sum [j = 1:k - 1] (bar_room + text_width[j] + 1)
bar_end(k, v) = column_left(k) + bar_room*log(3*v/least[k])/log(3*most[k]/least[k])
thickness = 1.1/(0.55 + 1.1*bars); level(row, bar) = row + (bar - (bars + 1)/2.0)*thickness
set xrange [0:panel_em]; set yrange [|level_name| + 0.5:0.5]; unset tics; set border 0; set style fill solid noborder
set for [k = 1:3] label column_title[k] at first column_left(k), graph 1 offset screen 0, 0.7/height_em
set for [n = 1:|notes|] label notes[n] at screen screen_x(0.8), 1.2*(|notes| - n + 0.7)/height_em textcolor rgb faint
do for [r = 1:|level_name|] {
    opens_place = r == 1 ? 1 : level_place[r] != level_place[r - 1]
    set object rectangle from 0, r - (opens_place ? 0.42 : 0.48) to panel_em, r + 0.48 behind \
        fillcolor rgb place_tint[level_place[r]] fillstyle solid noborder
    set label level_name[r] at names_left, r front
    if (opens_place && !narrow) { set label place_name[level_place[r]] at 0.5, r front textcolor rgb faint }
}
plot data using ($5 > $4 ? columns_left : NaN):(level($1, $3)):(column_left(int($2))):(bar_end(int($2), $5)): \
        (level($1, $3) - 0.36*thickness):(level($1, $3) + 0.36*thickness) with boxxyerror linecolor rgb colour(6), \
    for [b = 1:bars] data using ($3 == b ? columns_left : NaN):(level($1, b)):(column_left(int($2))): \
        (bar_end(int($2), $4)):(level($1, b) - 0.36*thickness):(level($1, b) + 0.36*thickness) \
        with boxxyerror linecolor rgb colour(b) title run_name[b], \
    data using (bar_end(int($2), $5) + 0.35):(level($1, $3)):(strcol(narrow ? 6 : 7)) with labels left
