/* A document as one page that needs nothing else: no script, and no file beside it. */
#include "c2xx/document.h"

#include "c2xx/text.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; --line: #8886; --code: #2f6fb5; --data: #b4540f;\n"
    "  --constant: #2b7d4f; --stack: #7a52b3; }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto;\n"
    "  padding: 0 1rem; }\n"
    "h2 { margin: 2rem 0 .5rem; font-size: 1.2rem; } h3 { margin: 1rem 0 .2rem; font-size: 1rem; "
    "}\n"
    "p { margin: .3rem 0; } small { font-weight: normal; opacity: .75; }\n"
    ".scroll { overflow-x: auto; } table { border-collapse: collapse; }\n"
    "th, td { padding: .15rem .6rem; border-bottom: 1px solid var(--line); text-align: left; }\n"
    ".r { text-align: right; font-variant-numeric: tabular-nums; }\n"
    ".bar { position: relative; height: 2rem; background: #8882; margin-bottom: .2rem; }\n"
    ".bar div { position: absolute; height: 100%; overflow: hidden; white-space: nowrap;\n"
    "  text-overflow: ellipsis; text-indent: .3rem; font: 12px/2rem system-ui, sans-serif;\n"
    "  box-shadow: inset -1px 0 Canvas; }\n"
    ".key { margin-top: 1.2rem; }\n"
    ".key span { display: inline-block; padding: 0 .5rem; margin-right: .3rem; }\n"
    ".bar div, .key span { color: #fff; }\n"
    ".function { background: var(--code); } .variable { background: var(--data); }\n"
    ".constant, .table { background: var(--constant); }\n"
    ".stack, .frames { background: var(--stack); }\n"
    "svg { max-width: 42rem; font-size: 12px; } svg text { fill: currentColor; }\n"
    "svg line { stroke: var(--line); } svg circle { fill: var(--code); }\n"
    "svg polyline { fill: none; stroke: var(--code); stroke-width: 2; }\n"
    "</style>\n";

static void append_table(GString *out, const struct table *table) {
  g_string_append(out, "<div class=\"scroll\"><table>\n");
  for (unsigned i = 0; i < table->rows->len; i++) {
    const char *tag = i ? "td" : "th";
    g_string_append(out, "<tr>");
    for (unsigned column = 0; table->layout.alignments[column]; column++)
      text_append_markup(out, "<%s class=\"%c\">%s</%s>", tag, table->layout.alignments[column],
                         ((char **)table->rows->pdata[i])[column], tag);
    g_string_append(out, "</tr>\n");
  }
  g_string_append(out, "</table></div>\n");
}

void document_append_page(GString *out, const struct document *document) {
  g_string_append(out, head);
  text_append_markup(out, "<title>%s</title>\n", document->title);
  for (; document; document = document->sequel) {
    text_append_markup(out, "<h1>%s</h1>\n", document->title);
    FOR_EACH (const char, sentence, document->sentences)
      text_append_markup(out, "<p>%s</p>\n", sentence);
    FOR_EACH (struct table, table, document->tables) {
      text_append_markup(out, "<h2>%s</h2>\n", table->layout.title);
      append_table(out, table);
      g_string_append(out, table->picture ? table->picture : "");
    }
  }
  g_string_append(out, "</html>\n");
}
