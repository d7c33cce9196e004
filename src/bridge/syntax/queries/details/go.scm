(package_clause (package_identifier) @package)
