# Ashby's candidates as a declarative Airbyte source.
version: 7.0.0
type: DeclarativeSource
check: { type: CheckStream, stream_names: [candidates] }
spec:
  type: Spec
  connection_specification:
    type: object
    required: [api_key, base_url]
    properties:
      api_key: { type: string, airbyte_secret: true }
      base_url: { type: string }
streams:
  - type: DeclarativeStream
    name: candidates
    primary_key: [id]
    schema_loader:
      type: InlineSchemaLoader
      schema: { type: object, properties: { id: { type: string } }, additionalProperties: true }
    retriever:
      type: SimpleRetriever
      requester:
        type: HttpRequester
        url: "{{ config.base_url }}/candidate.list"
        http_method: POST
        authenticator: { type: BasicHttpAuthenticator, username: "{{ config.api_key }}", password: "" }
      record_selector:
        type: RecordSelector
        extractor: { type: DpathExtractor, field_path: [results] }
      paginator:
        type: DefaultPaginator
        page_token_option: { type: RequestOption, inject_into: body_json, field_name: cursor }
        page_size_option: { type: RequestOption, inject_into: body_json, field_name: limit }
        pagination_strategy:
          type: CursorPagination
          page_size: 100
          # Unquoted, a cursor such as 1000e1234 would be evaluated as a number.
          cursor_value: "{{ response.nextCursor | tojson }}"
          stop_condition: "{{ not response.moreDataAvailable }}"
