-- The blog-to-blog link graph: which blogs link to which, and from how many pages.
WITH blog AS (
    SELECT site FROM blog_sites WHERE is_blog
), link AS (
    SELECT site_of(url_host(source_url)) AS source, site_of(url_host(target_url)) AS target,
           sum(weight)::BIGINT AS links, count(DISTINCT source_url) AS pages
    FROM followed_links(NULL, NULL)
    WHERE NOT internal AND source IN (FROM blog) AND target IN (FROM blog)
    GROUP BY source, target
)
SELECT link.*, back.source IS NOT NULL AS mutual
FROM link LEFT JOIN link back ON back.source = link.target AND back.target = link.source
ORDER BY link.pages DESC, link.source, link.target;
