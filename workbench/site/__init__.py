"""What reviewers get: notebooks that need no kernel, a site, and reports of a change."""
