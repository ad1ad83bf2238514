// The report's style sheet.
#pragma once

#include <string_view>

namespace bitflect::tool {

inline constexpr std::string_view html_style = R"css(
:root{color-scheme:light dark;--page:#f4f5f8;--card:#fff;--ink:#1b2130;--soft:#5d667a;--line:#e2e5ec;--bad:#c22f3d}
@media(prefers-color-scheme:dark){
:root{--page:#12151c;--card:#1b202b;--ink:#e6e9f0;--soft:#9aa3b6;--line:#2e3544;--bad:#ff8590}}
*{box-sizing:border-box}
body{margin:0 auto;max-width:1120px;padding:28px 20px;background:var(--page);color:var(--ink);
font:14px/1.45 system-ui,sans-serif}
h1{margin:0 0 16px;font-size:24px;overflow-wrap:anywhere}
h2{margin:0 0 10px;font-size:15px}
small,th,.note{color:var(--soft);font-size:12px;font-weight:400}
h1 small,.figures small{display:block}
section,.figures div{background:var(--card);border:1px solid var(--line);border-radius:10px;padding:14px 18px}
section{margin-bottom:14px;overflow-x:auto}
.figures{display:grid;grid-template-columns:repeat(auto-fit,minmax(150px,1fr));gap:14px;margin-bottom:14px}
.figures b{font-size:24px}
p{margin:6px 0;overflow-wrap:anywhere}
.bad{color:var(--bad)}
table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}
th,td{padding:4px 8px;text-align:left;border-bottom:1px solid var(--line);overflow-wrap:break-word;max-width:420px}
tr:last-child td{border:0}
.n{text-align:right;white-space:nowrap}
code,.map{font:12px ui-monospace,"DejaVu Sans Mono",monospace}
b code{font-weight:700}
.map{display:block;width:100%;min-width:720px}
.map text{fill:#161b26}
.map .axis{fill:var(--soft);font-size:10px}
.map .fault{fill:var(--bad)}
.bar{width:150px;height:10px;margin-left:8px}
.track{fill:var(--line)}
.often{fill:#7f8ba6}
.c0{fill:#7fb2f5}.c1{fill:#f6b26b}.c2{fill:#7dd3a8}.c3{fill:#f195ac}.c4{fill:#b9a2f2}.c5{fill:#6fd0dd}
.c6{fill:#e6d264}.c7{fill:#b5d47a}.frame{fill:#c5cad6}
summary{margin-top:8px;color:var(--soft);cursor:pointer}
)css";

}  // namespace bitflect::tool
