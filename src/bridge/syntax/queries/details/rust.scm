; `tax` in `mod tax;`
(mod_item name: (_) @file_module !body)

(attribute_item) @attribute
(source_file (inner_attribute_item) @file_attribute)
