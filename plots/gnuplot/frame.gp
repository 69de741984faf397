# ---- The frame: titles, the key and the places of the panels, in ems ----

width = 72.0 * width_in / font_pt
height = 72.0 * height_in / font_pt
panel_left(p) = first_left + ((p - 1) % panel_columns) * step_across
panel_top(p) = first_top + ((p - 1) / panel_columns) * step_down
last_right = panel_left(panel_columns) + panel_width
last_bottom = panel_top(panels) + panel_height

# The middle of two places, or as near to it as lets a text of this width stay within `room`.
min(a, b) = a < b ? a : b
max(a, b) = a > b ? a : b
centre(from, to, text_width, room) = \
    text_width > room ? room/2 : min(max((from + to)/2.0, text_width/2.0), room - text_width/2.0)

set label heading at screen 0.5, screen_y(1.4) center font sprintf(',%.1f', 1.2*font_pt) \
    textcolor rgb ink
set label x_title center textcolor rgb ink \
    at screen screen_x(centre(first_left, last_right, x_title_width, width)), screen_y(height - 0.9)
set label y_title center rotate by 90 textcolor rgb ink \
    at screen screen_x(0.8), screen_y(centre(first_top, last_bottom, y_title_width, height))

do for [k = 1:key_entries] {
    left = screen_x(key_x[k]); right = screen_x(key_x[k] + 2.2); level = screen_y(key_y[k])
    set label key_text[k] at screen screen_x(key_x[k] + 2.6), level left textcolor rgb ink
    if (key_sample[k] eq 'curve') {
        set arrow from screen left, level to screen right, level nohead \
            linecolor rgb colour(key_colour[k]) linewidth 1.15 dashtype dashes(key_shape[k])
    }
    if (key_sample[k] eq 'curve' || key_sample[k] eq 'point') {
        do for [ring = 1:rings(key_shape[k])] {
            set label '' at screen (left + right)/2, level front point pointsize ring_size(ring) \
                pointtype marker(key_shape[k]) linewidth 0.7 linecolor rgb colour(key_colour[k])
        }
    }
    if (key_sample[k] eq 'limit') {
        set arrow from screen left, level to screen right, level nohead \
            linecolor rgb colour(key_colour[k]) linewidth 0.7 dashtype limit_dashes
    }
    if (key_sample[k] eq 'failed') {
        set label '' at screen (left + right)/2, level \
            point pointtype 2 pointsize 2*marker_scale linecolor rgb alarm front
    }
    if (key_sample[k] eq 'bar') {
        set object rectangle from screen screen_x(key_x[k] + 0.5), screen_y(key_y[k] - 0.4) \
            to screen right, screen_y(key_y[k] + 0.4) noclip \
            fillcolor rgb colour(key_colour[k]) fillstyle solid noborder
    }
}

# Moves to panel p.
enter_panel = 'set lmargin at screen screen_x(panel_left(p)); '. \
    'set rmargin at screen screen_x(panel_left(p) + panel_width); '. \
    'set tmargin at screen screen_y(panel_top(p)); '. \
    'set bmargin at screen screen_y(panel_top(p) + panel_height); '. \
    'set label panel_title[p] center textcolor rgb ink '. \
    'at screen screen_x(panel_left(p) + panel_width/2.0), screen_y(panel_top(p) - 0.85)'
# What belongs to the whole figure is drawn with the first panel only.
leave_panel = 'unset label; unset arrow; unset object; unset colorbox'
