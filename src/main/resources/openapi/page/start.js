SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#api",
  deepLinking: true,
  // The default sends the document's address to a public validator.
  validatorUrl: null,
});
