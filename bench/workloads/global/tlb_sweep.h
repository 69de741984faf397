/* The spans of global.tlb, which tests also put to simulated cards. */
#pragma once

#define TLB_SPANS_QUICK "2M..4G"
#define TLB_SPANS_DEFAULT "2M..16M,16M..4G:2"
/* Wide spans are slow to allocate, so they only double. A span just past each doubling shows a step
 * there even if the memory ends soon after it. */
#define TLB_SPANS_THOROUGH "2M..4G:2,8G..1T,18G..1152G"
