/**
 * Gives each cell of a table its column's heading, so that a phone can show a row as a short list.
 * A summary is read whole, and sideways scrolling would hide its last columns.
 */
export function labelCells(html: string): string {
  return html.replace(/<table\b[^]*?<\/table>/gi, (table) => {
    const headings = [...table.matchAll(/<th\b[^>]*>([^]*?)<\/th>/gi)].map(([, content]) =>
      content.replace(/<[^>]*>/g, "").replaceAll('"', "&quot;"),
    );
    return table.replace(/<tr\b[^]*?<\/tr>/gi, (row) => {
      let column = 0;
      return row.replace(/<td\b/gi, (tag) => `${tag} data-heading="${headings[column++] ?? ""}"`);
    });
  });
}
