set xtics scale 0 format ' '; unset ytics; set border 0; set style fill solid noborder
set for [r = 1:|rows|:row_step] label r rows[r] at graph 0, first r - 1 right offset screen -screen_x(0.4), 0
cell(v) = sprintf(decimals && abs(v) < 9.95 ? '%.1f' : '%.0f', v)
shown(x, v) = v == v && x >= left && x <= right ? x : NaN
column_name(k) = k < |columns| ? columns[k + 1] : ''
name_columns = 'set for [k = 0:right - left:column_step] label 1000 + k column_name(left + k) '. \
    'at first left + k, graph 0 center offset screen 0, -0.7/height_em textcolor rgb faint'
