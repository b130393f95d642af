# Only their headers: the system's libcurl and libcrypto are loaded on first use, so other commands start without them.
dtplan_import(curl curl/curl.h)
dtplan_import(openssl openssl/evp.h)

dtplan_module(account
  USES analysis base calendar cost model schedule settings sql tabular
  LIBRARIES nlohmann_json::nlohmann_json external::curl external::openssl)
target_compile_definitions(dtplan_account PRIVATE DTPLAN_USER_AGENT="dtplan/${PROJECT_VERSION}")
