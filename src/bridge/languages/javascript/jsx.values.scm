; An element calls its component with one object, which has its attributes.

([(jsx_opening_element name: (_) @value) (jsx_self_closing_element name: (_) @value)] @call (#set! element))
(jsx_attribute . (property_identifier) @key (_) @value) @slot
(jsx_expression (_) @value) @same
