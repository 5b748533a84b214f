// The style sheet of the report. A colour is a class that sets --c, for SVG and HTML alike.
#ifndef GPUPP_RUNTIME_REPORT_STYLE_H
#define GPUPP_RUNTIME_REPORT_STYLE_H

namespace gpupp::detail::report {

inline constexpr const char* style_sheet = R"(
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --ink: #1b2330; --soft: #596475;
  --rule: #e1e4ea; --note: #fff7e6; --waiting: #f6cfc4 }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161d; --card: #1b212b; --ink: #e6eaf0; --soft: #9ba6b6; --rule: #323b49; --note: #332b1a;
    --waiting: #5c332c } }
.build { --c: #8792a3 } .copy_in { --c: #e69f00 } .balancing, .prediction { --c: #b565a7 }
.kernel, .busy { --c: #2a7fc9 } .host { --c: #1fa37c } .copy_out, .before { --c: #d55e00 }
.other { --c: #c3c9d3 } .idle { --c: var(--waiting) }

* { box-sizing: border-box }
body { margin: 0 auto; max-width: 1040px; padding: 24px 12px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif }
section { margin-top: 20px; padding: 24px clamp(12px, 3vw, 28px); background: var(--card);
  border: 1px solid var(--rule); border-radius: 10px }
h1 { margin: 0; font-size: 24px }
h2 { margin: 0; font-size: 20px }
h3 { margin: 32px 0 4px; font-size: 16px }
h2, p, td:first-child, code { overflow-wrap: anywhere }
p { margin: 4px 0 10px }
a { color: inherit }
code { font: 0.92em ui-monospace, monospace; unicode-bidi: isolate }
.soft, small { color: var(--soft) }
small { display: block }
.verdict { margin: 14px 0; font-size: 17px }
.advice { padding: 10px 14px; background: var(--note); border-left: 4px solid #e69f00; border-radius: 4px }
.advice b { display: block }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 14px; margin: 18px 0 0 }
dt { color: var(--soft); font-size: 13px }
dd { margin: 0; font-size: 20px; font-weight: 600 }

table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 5px 0 5px 16px; border-bottom: 1px solid var(--rule); text-align: right }
th { color: var(--soft); font-size: 13px; font-weight: 500 }
td { white-space: nowrap }
th:first-child, td:first-child { padding-left: 0; min-width: 9em; text-align: left; white-space: normal }
.gauge { width: 35%; min-width: 60px }
.gauge div { height: 12px; background: var(--c); border-radius: 2px }
.key { margin-right: 16px; color: var(--soft); font-size: 13px; white-space: nowrap }
.key::before { content: ""; display: inline-block; width: 10px; height: 10px; margin-right: 6px;
  background: var(--c); border-radius: 2px }
figure { margin: 10px 0 }
.wide { overflow-x: auto }
.wide svg { min-width: 640px }

svg { display: block; width: 100% }
svg * { fill: var(--c) }
svg text { fill: var(--soft); font-size: 12px }
svg .grid { stroke: var(--rule) }
svg .border { stroke: var(--card) }
svg .line { fill: none; stroke: var(--c); stroke-width: 2 }
)";

}  // namespace gpupp::detail::report

#endif
