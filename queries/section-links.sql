-- The links between the URL sections of each site.
-- param site (site): Only this host, domain or root page.
-- param levels (integer): How many folders make a section. Default: 1.
-- param from (date): The first year, month or date.
-- param to (date): The last year, month or date.
-- empty: No page links to another section. If the site is in one folder, try -p levels=2.
WITH sections AS MATERIALIZED (
    SELECT url, {'site': site, 'section': url_section(url, coalesce(getvariable('levels')::INTEGER, 1))} AS node
    FROM urls WHERE in_site(url, getvariable('site'))
)
SELECT source.site AS site, source.section AS source_section, target.section AS target_section,
       linking_pages, edges
FROM edges_across('sections', 'sections', getvariable('from'), getvariable('to'))
WHERE source.site = target.site
ORDER BY edges DESC, site, source_section, target_section;
