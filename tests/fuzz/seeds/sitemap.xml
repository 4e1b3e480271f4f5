<urlset><url><loc>http://a.example/</loc></url><entry><link href="http://a.example/b"/></entry></urlset>
